"""Tells an address that came from outside from the browser's echo of one that the page wrote."""

import time
from dataclasses import dataclass, field

import streamlit as st

from dashboard.shell import presentation

ECHO_SECONDS = 3
"""For this long after the page rewrites its address, the browser may still send the old one."""
Query = dict[str, str]


@dataclass
class Address:
    _written: list[tuple[float, Query]] = field(default_factory=list)

    def new(self) -> Query | None:
        """The address, if it came from a link, a reload or the Back button."""
        query, now = presentation.own_query(), time.monotonic()
        if not self._written:
            self._written.append((now, query))
            return query
        replaced = zip(self._written, self._written[1:], strict=False)
        ours = [self._written[-1][1], *(old for (_, old), (when, _) in replaced if now - when < ECHO_SECONDS)]
        return query if query and query not in ours else None

    def write(self, query: Query) -> None:
        if query != self._written[-1][1]:
            self._written = [*self._written[-9:], (time.monotonic(), query)]
        if query != presentation.own_query():
            st.query_params.from_dict(query | presentation.address_part())
