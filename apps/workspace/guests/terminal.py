"""A shell on a terminal of its own, so that programs prompt and Ctrl+C works."""

import sys

if __name__ == "__main__":
    import pty

    pty.spawn(
        ["bash", "-c", 'stty -echo cols 160; PS1="$0" PS2= HISTFILE= exec bash --norc --noediting +H', sys.argv[1]]
    )
