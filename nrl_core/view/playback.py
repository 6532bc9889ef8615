"""A saved run's frames, turned to hold still, and the message that replays them."""

import numpy as np

from nrl_core.runs.replay import aligned, principal_view
from nrl_core.runs.run import Run
from nrl_core.view import messages
from nrl_core.view.messages import Message


def run_frames(run: Run, dimensions: int, anchor: np.ndarray | None) -> np.ndarray:
    # The replay of an old run may have been removed to save space.
    frames = run.record.arrays["frames"] if "frames" in run.record.arrays else [principal_view(run.pictured)[0]]
    return np.stack(list(aligned(frames, dimensions, anchor)))


def facing(frames: np.ndarray, target: np.ndarray | None) -> np.ndarray:
    """Centred frames, all turned alike so that the last lies closest to the target (orthogonal Procrustes)."""
    if target is None:
        return frames
    axes = frames.shape[-1]
    left, _, right = np.linalg.svd(frames[-1].T @ np.pad(target, ((0, 0), (0, 1)))[:, :axes])
    return frames @ (left @ right)


def run_replay(run: Run, frames: np.ndarray) -> Message:
    arrays = run.record.arrays
    return messages.replay(run.data, frames, arrays["frame_progress"][-len(frames) :], arrays["losses"])
