from tests.small_specs import loaded, reference, spec, without  # noqa: F401
