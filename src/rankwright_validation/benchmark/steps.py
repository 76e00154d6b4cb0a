"""What the scaling benchmark measures. The rules read this, so it imports nothing."""

SCALING_STEPS = ("reading", "PlackettLuce", "TR", "MM-PL")
