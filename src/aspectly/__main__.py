"""`python -m aspectly`."""

from aspectly.cli import main

main()
