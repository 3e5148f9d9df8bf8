"""Types that only TorchScript reads."""


class BroadcastingListCls:
    def __getitem__(self, types: object) -> None:
        return None


BroadcastingList1 = BroadcastingList2 = BroadcastingList3 = BroadcastingListCls()
