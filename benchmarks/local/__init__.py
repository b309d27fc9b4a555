"""The local protocols beside pure-ldp and multi-freq-ldpy: speed, error and scale.

dputil gets a NumPy array and uses its cryptographic generator. The peers get a list, and Numba
compiles before the clock starts. Errors are compared under the same post-processing. pure-ldp's
RAPPOR client never turns a 1 into a 0, so it is timed as shipped, but its decoder is scored on a
corrected client's reports. A shortcut of ``dputil.local._fast`` is kept only if some protocol takes
half as long again with its plain twin.
"""
