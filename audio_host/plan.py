"""The flat tables that the graph kernel runs. A plan never changes once built, but for its cursors."""

from typing import NamedTuple

from audio_host.memory import Array, layout

JUMP, FADE, GLIDE = range(3)  # how a parameter reaches a new value

PART = layout(slot="i8", events="i8", count="i8", cursor="i8")
CLIP = layout(slot="i8", start="i8", frames="i8", sound="i8", gain="f4", fade_in="f4", fade_out="f4")
STEP = layout(function="i8", params="i8", state="i8", audio="i8", other="i8")
MOVER = layout(params="i8", index="i8", target="f4", manner="i4", points="i8", count="i8", cursor="i8", lag="i8")
CORNER = layout(frame="f8", tick="f8", ticks_per_frame="f8", bpm="f8")
TRANSPORT = layout(
    clock="i8",  # frames rendered since the last seek; never jumps
    position="i8",  # in the song
    entered="i8",  # the position that it last jumped to
    loop_start="i8",
    loop_end="i8",  # 0 for no loop
    corner="i8",
    written="i8",  # live events ever put in the ring
    read="i8",
    begins="i8",  # the clock at which the count-in ends
    beats="i8",  # of the count-in that are still to come
    pulse="f8",
    click="i8",  # the address of its live event
    playing="?",
    fresh="?",  # nothing has sounded since the seek, so parameters jump
)

PACE = layout(
    written="i8",  # quanta
    until="i8",  # the quantum at which the graph returns
    read="i8",  # frames
    ahead="i8",  # frames past those read, at which the graph naps
    nap="i8",
    nap_length="i8",
    # The rest is for a sound card's callback.
    **dict.fromkeys(("mix", "heard", "outputs", "inputs", "width", "noise", "burst", "underruns", "dropouts"), "i8"),
)


class Plan(NamedTuple):
    parts: Array
    clips: Array
    movers: Array  # parameters that are automated, or on their way to a new value
    steps: Array
    corners: Array
    followers: Array  # the parameters of processors that follow the tempo
    taps: Array  # audio that is copied out after each quantum
    feeds: Array  # audio that is copied in before each quantum
