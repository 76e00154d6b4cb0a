"""The benchmarks and the calibration, which measure the library. The library never imports them."""
