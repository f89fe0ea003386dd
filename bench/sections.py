"""The sections of `python -m bench`, in the order that they run. Each names a function that takes a `Bench`."""

SECTIONS = {
    "stack": "bench.features.stack:run",  # first, since it needs an empty home
    "writing": "bench.features.writing:run",
    "drafts": "bench.features.drafts:run",
    "clients": "bench.features.clients:run",
    "gpt2": "bench.gpt2:run",
    "eager": "bench.eager:run",
    "responses": "bench.features.responses:run",
    "analysis": "bench.features.analysis:run",
    "pad": "bench.features.pad:run",
    "catalogues": "bench.features.catalogues:run",
    "training": "bench.training:run",
    "novelty": "bench.novelty:run",
    "itg": "bench.itg:run",
    "ingest": "bench.ingest:run",
    "ingest-large": "bench.ingest:run_large",
}
