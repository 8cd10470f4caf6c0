"""Real things for the walk of the route table, one for each kind of path parameter."""

SAMPLES = {}
"""By a parameter's name, or by "segment/{name}" where one name stands for different things."""

BODIES = {}
"""By "METHOD /path": the keywords, such as `json=`, of a request valid enough to reach the look-up of its id."""

SHARED = set()
"""Parameters that name no tenant's data, such as a flow or the name of a report."""


def sample(*keys, shared=False):
    """Register `make(lastro) -> id`, which is called once, with the workspace of the tenant that owns the thing."""

    def register(make):
        SAMPLES.update(dict.fromkeys(keys, make))
        SHARED.update(keys if shared else ())
        return make

    return register
