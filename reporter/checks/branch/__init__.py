"""Rules on the change that is shipped: was it tested as it is, and were its tests or gates got round?"""
