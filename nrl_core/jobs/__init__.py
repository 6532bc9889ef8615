"""Work that runs beside the page: warm workers, live progress and stopping.

There is one way in and one way out. A `Work` goes to `Subscriptions.join`, which starts one `Execution` for all who
ask, and each of its parts enters a worker through `worker.perform`. The execution assembles the parts' records, and
each subscriber's `Job` then keeps a copy.
"""
