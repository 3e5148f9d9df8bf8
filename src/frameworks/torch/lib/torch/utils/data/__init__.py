"""Datasets, the orders in which to read them, and the loader that makes batches of them."""

import _publishing

_publishing.at_once(
    __name__,
    dataloader="DataLoader default_collate default_convert get_worker_info",
    dataset="""ChainDataset ConcatDataset Dataset IterableDataset StackDataset Subset TensorDataset
    random_split""",
    distributed="DistributedSampler",
    sampler="""BatchSampler RandomSampler Sampler SequentialSampler SubsetRandomSampler
    WeightedRandomSampler""",
)
