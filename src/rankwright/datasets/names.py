"""The label-ranking data sets, by the names that Grbovic, Djuric and Vucetic 2012 use."""

SYNTHETIC = ("circles", "checker")
KEBI = (
    *("authorship", "bodyfat", "calhousing", "cpu-small", "elevators", "fried", "glass"),
    *("housing", "iris", "pendigits", "segment", "stock", "vehicle", "vowel", "wine", "wisconsin"),
    *("cold", "diau", "dtt", "heat", "spo"),
)
REAL = (*KEBI, "sushi")
