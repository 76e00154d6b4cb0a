"""This module names the steps of the scaling benchmark. Rules import it, so it imports nothing."""

SCALING_STEPS = ("reading", "PlackettLuce", "TR", "MM-PL")
