"""Embeds a table of texts on a Dask cluster, with the model of export_embedder.py:

    python embed_with_dask.py embedder.pt2 texts/ vectors/

Both folders hold Parquet files. The column "text" gains a column "vector".
"""

import functools
import os
import sys

import dask.dataframe as dd
import pyarrow as pa
import pyarrow.parquet as pq
from dask.distributed import Client, LocalCluster
from tokenizers import Tokenizer

import aten_mini as torch

BATCH, MOST_TOKENS = 32, 256


@functools.cache
def open_tokenizer(settings):
    tokenizer = Tokenizer.from_buffer(settings)
    tokenizer.enable_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


def embed(partition, model):
    """The model comes with each task, and a worker loads it only for its first."""
    tokenizer = open_tokenizer(model.extra_files["tokenizer.json"])
    texts, vectors = partition["text"].fillna("").tolist(), []
    for start in range(0, len(texts), BATCH):
        batch = tokenizer.encode_batch(texts[start : start + BATCH])
        ids = torch.tensor([encoding.ids for encoding in batch])
        mask = torch.tensor([encoding.attention_mask for encoding in batch])
        result = model(input_ids=ids, token_type_ids=0 * ids, attention_mask=mask)
        sums = (result.last_hidden_state * mask[..., None]).sum(1)
        vectors += torch.nn.functional.normalize(sums).tolist()
    return partition.assign(vector=vectors)


def embed_table(model, source, destination):
    """Dask gives the tasks of a worker that dies to the others."""
    table = dd.read_parquet(source)
    embedded = table.map_partitions(embed, model, meta={**table.dtypes, "vector": object})
    fields = [pq.ParquetDataset(source).schema.field(name) for name in table.columns]
    schema = pa.schema([*fields, ("vector", pa.list_(pa.float32()))])
    embedded.to_parquet(destination, schema=schema, write_index=False)


if __name__ == "__main__":
    path, source, destination = sys.argv[1:]
    # The workers of one machine map the packed weights from this folder, and so share them.
    model = torch.runtime.load(path, threads=1, cache_dir=f"{path}.cache")
    workers = len(os.sched_getaffinity(0))
    options = {"n_workers": workers, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster):
        embed_table(model, source, destination)
