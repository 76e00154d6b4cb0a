"""This script designs choice tasks with choicedesign, in the peers' environment.

Its one argument is JSON, with each attribute's priors by level, `shown`, `tasks`, `algorithm`,
`seconds` and `seed`. Its last line has the CPU seconds, and then each product's levels from 0.
"""

import json
import sys
import time
from functools import reduce
from operator import add

from choicedesign.design import EffDesign  # type: ignore[import-not-found]
from choicedesign.expressions import Attribute, Parameter  # type: ignore[import-not-found]

if __name__ == "__main__":
    asked = json.loads(sys.argv[1])
    started = time.process_time()
    priors = asked["priors"]
    products = [
        [Attribute(f"p{position}_a{number}", len(own)) for number, own in enumerate(priors)]
        for position in range(asked["shown"])
    ]
    parameters = {
        (number, level): Parameter(f"b{number}_{level}", own[level] - own[0])
        for number, own in enumerate(priors)
        for level in range(1, len(own))
    }
    utilities = {
        position: reduce(
            add,
            (worth * (product[number] == level) for (number, level), worth in parameters.items()),
        )
        for position, product in enumerate(products, 1)
    }
    search = EffDesign([column for product in products for column in product], asked["tasks"])
    found, *_ = search.optimise(
        search.gen_initdesign(seed=asked["seed"]),
        utilities,
        algorithm=asked["algorithm"],
        time_lim=asked["seconds"] / 60,
        seed=asked["seed"],
    )
    print(f"\n{time.process_time() - started}", *found.drop(columns="CS").to_numpy(int).ravel())
