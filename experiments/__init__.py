"""The experiments of the two papers, each as one command. docs/papers.md has their results."""
