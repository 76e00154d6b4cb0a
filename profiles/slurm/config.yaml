# Copy this folder to add a partition or an account; see docs/cluster.md.
__use_yte__: true
# Tells the workflow to stop at once if this machine has no Slurm.
__definitions__:
  - import os; os.environ["RANKWRIGHT_NEEDS_SLURM"] = "yes"
executor: slurm
jobs: 50
# The most that one Slurm job asks for; a group's steps then run two at a time.
cores: 2
# Works with or without accounting. Without it, the default command misses failed jobs.
# The plugin turns to sacct by itself where squeue could forget a job between two polls.
slurm-status-command: squeue
latency-wait: 60
# For the rules that ask for no more. The run time is in minutes.
default-resources:
  mem_mb: 1000
  runtime: 10
# Starting a Slurm job takes longer than most of these steps do. A group's steps run two at a time,
# and it asks for the sum of their run times, so these sizes keep every group within an hour.
groups:
  train_ordering: ordering
  vary_ordering: readings
  evaluate_sushi: sushi
  redraw_sushi: sushi
  load_dataset: datasets
  cross_validate: rankers
  fit_clusters: clusters
  prepare_experiment_data: experiment_data
group-components:
  ordering: 20
  readings: 12
  sushi: 10
  datasets: 25
  rankers: 8
  clusters: 24
  experiment_data: 12
