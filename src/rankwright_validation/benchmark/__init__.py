"""Speed, memory and accuracy beside other packages."""
