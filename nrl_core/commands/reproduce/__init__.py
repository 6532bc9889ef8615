"""`nrl reproduce`: our accuracy beside the published figures. The figures and presets are data, in targets/."""
