"""Each of these modules is loaded when it is first named."""
