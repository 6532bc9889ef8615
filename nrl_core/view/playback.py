"""A saved run's frames, turned to hold still, and the message that replays them."""

import numpy as np

from nrl_core.runs.replay import aligned, principal_view
from nrl_core.runs.run import Run
from nrl_core.view import messages
from nrl_core.view.messages import Message


def _moments(run: Run) -> np.ndarray:
    """The progress at each frame. Where an earlier epoch was kept as the result, the replay ends there."""
    moments, kept = run.record.arrays["frame_progress"], run.record.facts.get("kept_progress")
    return moments if kept is None else np.append(moments[:-1][moments[:-1] < kept - 1e-6], kept)


def run_frames(run: Run, dimensions: int, anchor: np.ndarray | None) -> np.ndarray:
    # The replay of an old run may have been removed to save space.
    saved = run.record.arrays.get("frames")
    frames = [principal_view(run.pictured)[0]] if saved is None else [*saved[: len(_moments(run)) - 1], saved[-1]]
    return np.stack(list(aligned(frames, dimensions, anchor)))


def facing(frames: np.ndarray, target: np.ndarray | None) -> np.ndarray:
    """Centred frames, all turned alike so that the last lies closest to the target (orthogonal Procrustes)."""
    if target is None:
        return frames
    axes = frames.shape[-1]
    left, _, right = np.linalg.svd(frames[-1].T @ np.pad(target, ((0, 0), (0, 1)))[:, :axes])
    return frames @ (left @ right)


def run_replay(run: Run, frames: np.ndarray) -> Message:
    message = messages.replay(run.data, frames, _moments(run)[-len(frames) :], run.record.arrays["losses"])
    return message | {"kept": run.record.facts.get("kept_progress")}
