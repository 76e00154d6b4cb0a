"""`python -m rankwright`."""

from rankwright.cli import main

raise SystemExit(main())
