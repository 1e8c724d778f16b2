"""The small process that holds a sound device. `tars.audio.child` starts it.

PortAudio reads its list of devices once, takes its PulseAudio source from the environment, can hang, and writes to
descriptor 2, where the TUI draws. In a process of its own, none of that touches TARS.
"""
