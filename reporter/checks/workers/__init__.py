"""A worker's reply, against its request, its session, a policy and a profile."""
