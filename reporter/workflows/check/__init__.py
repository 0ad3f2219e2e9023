"""`reporter check`: stored bundles, together with their reports, their settings and their branch."""
