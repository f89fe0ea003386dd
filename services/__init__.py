"""The services. Each imports `shared` and never another."""
