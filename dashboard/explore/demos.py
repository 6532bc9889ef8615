"""See it matter: one click opens the data on which a parameter changes the picture, and another flips it."""

import streamlit as st

from dashboard.explore.choices import Choices
from dashboard.explore.session import Session, session
from dashboard.shared.text import literal, setting_text
from nrl_core import catalog
from nrl_core.method import Demo


def _demos(algorithm: str) -> dict[str, Demo]:
    return dict(catalog.algorithms()[algorithm].info.demos)


def _open(algorithm: str, parameter: str) -> None:
    page, demo = session(), _demos(algorithm)[parameter]
    choices = Choices(demo.data, algorithm, demo=parameter, colour=demo.colour)
    choices.data_settings[demo.data] = dict(demo.data_settings)
    choices.settings[algorithm] = {**demo.settings, parameter: demo.values[0]}
    page.clear_picture()
    page.choices, page.train_now = choices, True
    page.edition += 1


def _flip(which: int) -> None:
    page = session()
    choices = page.choices
    choices.settings[choices.algorithm][choices.demo] = _demos(choices.algorithm)[choices.demo].values[which]
    page.edition += 1


def current(choices: Choices) -> Demo | None:
    """A demonstration ends when she turns to other data or another method."""
    demo = _demos(choices.algorithm).get(choices.demo)
    if demo is None or demo.data != choices.data:
        choices.demo = ""
        return None
    return demo


def beside_slider(choices: Choices, parameter: str) -> None:
    if (demo := _demos(choices.algorithm).get(parameter)) and choices.demo != parameter:
        with st.container(key=f"demo-{parameter}"):
            arguments = choices.algorithm, parameter
            st.button(
                ":primary[See it matter]", f"see-{parameter}", literal(demo.why), _open, arguments, type="tertiary"
            )


def switch(page: Session) -> None:
    """The two values of the open demonstration; or else the way to each demonstration."""
    choices = page.choices
    if demo := current(choices):
        for which, value in enumerate(demo.values):
            is_on = choices.settings[choices.algorithm].get(choices.demo) == value
            label = f"{choices.demo} = {setting_text(value)}"
            st.button(label, f"flip-{which}", on_click=_flip, args=(which,), type="primary" if is_on else "secondary")
        return
    st.markdown(":gray[See it matter:]", width="content")
    for algorithm, kind in catalog.algorithms().items():
        for parameter, demo in kind.info.demos.items():
            about = f"**{kind.info.title}.** {literal(demo.why)}"
            st.button(
                f":primary[{parameter}]",
                f"tour-{algorithm}-{parameter}",
                about,
                _open,
                (algorithm, parameter),
                type="tertiary",
            )
