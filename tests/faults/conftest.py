def pytest_addoption(parser):
    parser.addoption("--faults", type=int, help="How many to cause. Default: one of each kind.")
    parser.addoption("--seed", type=int, help="For the faults and the players' choices.")
