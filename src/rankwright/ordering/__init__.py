"""These methods learn to order items by their attributes. Each method has its own module."""
