"""Files of tests: reading them as people write them, and saving them."""
