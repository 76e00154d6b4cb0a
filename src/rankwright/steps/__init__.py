"""What rules and scripts need around a step: config, fingerprints, logs."""
