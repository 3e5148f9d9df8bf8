"""Datasets, the orders in which to read them, and the loader that makes batches of them."""

from _publishing import at_once

at_once(
    __name__,
    datasets="""ChainDataset ComposeDataset ConcatDataset Dataset IterableDataset Subset
    TensorDataset random_split""",
    loader="DataLoader get_worker_info",
    samplers="""BatchSampler DistributedBatchSampler RandomSampler Sampler SequenceSampler
    SubsetRandomSampler WeightedRandomSampler""",
)
