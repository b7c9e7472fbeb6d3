"""Each publication's result tables, with our figures beside its own. One module a publication."""

from . import derya, huang

PAPERS = {"huang": huang.tables, "derya": derya.tables}
