"""The song that a new account finds."""

from apps.music.edits.head import SetMarker, SetTempo
from apps.music.edits.mixing import AddDevice, SetSend, UpdateDevice
from apps.music.edits.notes import WriteScore
from apps.music.edits.tracks import AddTrack, UpdateTrack
from apps.music.instruments import SOUNDS
from apps.music.records import MASTER, REVERB, Device, Send
from apps.music.song import Song

SECTIONS = {1: "Intro", 5: "Verse", 13: "Lift", 17: "Chorus", 25: "Bridge", 29: "Last chorus", 37: "Outro"}
VERSE = ["Cm9", "Abmaj7", "Ebmaj7", "Bb"]
CHORUS = ["Abmaj7", "Bb", "Gm7", "Cm7", "Fm9", "Bb", "Ebmaj7", "G7"]
CHORDS = [
    *VERSE * 3,
    "Fm9",
    "Gm7",
    "Abmaj7",
    "G7",
    *CHORUS,
    "Dbmaj7",
    "Cm7",
    "Fm9",
    "G7",
    *CHORUS,
    *VERSE[:2],
    "Fm9",
    "Cm9",
]

BASS = """
5-12: v96 80% C2/4. C2/8 r G1 Bb1 C2 | Ab1/4. Ab1/8 r Eb2 C2 Ab1 | Eb2/4. Eb2/8 r Bb1 D2 Eb2 | Bb1/4. Bb1/8 r F2 D2 Bb1
13: v98 75% F1/8x6 Ab1 F1 | G1x6 Bb1 G1 | v102 Ab1x6 C2 Ab1 | v106 G1x4 D2 F2 G2/16 F2 D2/8
17: v104 80% Ab1/8. Ab1/16 r/8 Ab2 Ab1 Ab1 Eb2 Ab1 | Bb1/8. Bb1/16 r/8 Bb2 Bb1 Bb1 F2 Ab1
19: v104 80% G1/8. G1/16 r/8 G2 G1 G1 D2 Bb1 | C2/8. C2/16 r/8 C3 C2 Bb1 G1 Eb2
21: v104 80% F1/8. F1/16 r/8 F2 F1 F1 C2 Ab1 | Bb1/8. Bb1/16 r/8 Bb2 Bb1 Bb1 C2 D2
23: v104 80% Eb2/8. Eb2/16 r/8 Bb1 Eb2 Eb2 D2 C2 | G1/8. G1/16 r/8 G2 F2 D2 B1 G1
25: v84 95% Db2/2. Ab1/4 | C2/2. G1/4 | F1/2 Ab1/4 C2 | v98 75% G1/8x8
29-36 = 17-24
37: v86 C2/1 | Ab1 | v80 F1/2. G1/4 | v76 C2/1
"""
DRUMS = """
3-4 hat: v44 ..x. ..x. ..x. ..xo
4 snare: v58 .... .... .... .oox
5-12 kick: v100 x... ..x. .... .... | x... ..x. ..x. ....
5-8 rim: v82 .... x... .... x...
9-15 snare: v88 .... x... .... x... | .... x... .... x..o
5-15 hat: v56 X.x. X.x. X.x. X.xo
13-16 kick: v100 x... x... x... x...
16 snare: v86 x.o. x.ox xoxX ....
16,24,36 tom1: v92 .... .... .... xx..
16,24,36 tom3: v100 .... .... .... ..xx
17-24,29-36 kick: v108 x..x ..x. x... .... | x..x ..x. x... ..o.
17-23,29-35 snare: v100 .... x... .... x...
24,36 snare: v100 .... x... .ox. ....
17-24,29-36 hat: v60 Xoxo Xoxo Xoxo Xo..
17-23,29-35 open: v58 .... .... .... ..x.
29-36 tamb: v52 ..x. X.x. ..x. X.xo
5,17,21,25,29,33,37 crash: v78 x...
25-27 ride: v52 X.x. x.x. X.x. x.xo
25-28 kick: v82 x... .... ..x. ....
28 snare: v76 o.o. o.oo xoxx xxXX
37-38 hat: v42 ..x. ..x. ..x. ..x.
40 ride: v50 x...
"""
KEYS = """
1-12: v66 92% [Eb3 Bb3 D4 G4]/4. [Eb3 Bb3 D4 G4]/8+2 | [Eb3 Ab3 C4 G4]/4. [Eb3 Ab3 C4 G4]/8+4 v58 Bb4/8 C5 | v66 [G3 Bb3 D4 G4]/4. [G3 Bb3 D4 G4]/8+2 | [F3 Bb3 D4 F4]/4. [F3 Bb3 C4 F4]/8+4 v60 [F3 Bb3 D4]/4
13: v68 70% [Ab3 C4 Eb4 G4]/4x4 | v72 [Bb3 D4 F4]x4 | v76 [Ab3 C4 Eb4 G4]x4 | v80 [G3 C4 D4 F4]x2 [G3 B3 D4 F4]x2
17: v76 80% [Ab3 C4 Eb4 G4]/4.x2 [Ab3 C4 Eb4]/4 | [Bb3 D4 F4]/4.x2 [Bb3 C4 F4]/4 | [G3 Bb3 D4 F4]/4.x2 [G3 Bb3 D4]/4 | [G3 Bb3 Eb4]/4.x2 [G3 Bb3 D4]/4
21: v76 80% [Ab3 C4 Eb4 G4]/4.x2 [Ab3 C4 F4]/4 | [Bb3 D4 F4]/4.x2 [Ab3 D4 F4]/4 | [G3 Bb3 D4 G4]/4.x2 [G3 Bb3 Eb4]/4 | [G3 C4 D4 F4]/2 [G3 B3 D4 F4]
25: v58 [F3 Ab3 C4]/1 @2 v74 F4/8 Ab4 C5/4 Eb5 | v58 [Eb3 G3 Bb3]/1 @1 v74 D5/4. Bb4/8 G4/2
27: v58 [Eb3 Ab3 C4]/1 @2 v76 G4/8 Ab4 C5/4 G5 | v66 [G3 C4 F4]/2 [G3 B3 F4] @1 v80 F5/4. D5/8 B4/2
29-36 = 17-24
37-38 = 1-2
39: v56 [Eb3 Ab3 C4 G4]/1 | v52 [Eb3 Bb3 D4 G4]/1 @2 Bb4/4 D5/2
"""
STRINGS = """
9: v62 [G4 Eb5]/1 | [Ab4 Eb5] | [G4 D5] | [F4 D5]
13: v70 [Ab4 C5]/1 | [Bb4 D5] | [C5 Eb5] | [C5 F5]/2 [B4 F5]
17: v76 [Eb4 C5]/1 | [F4 D5] | [F4 Bb4] | [Eb4 Bb4] | [Eb4 Ab4] | [D4 Bb4] | [Eb4 Bb4] | [D4 C5]/2 [D4 B4]
25: v60 [Db3 Ab3]/1 | [C3 G3] | [F3 C4] | [G3 D4]
29-36 = 17-24 +12
29-36: v64 Ab3/1 | Bb3 | G3 | C4 | C4 | Bb3 | G3 | G3
37: v58 [G3 Eb4]/1 | [Ab3 Eb4] | [Ab3 F4] | [G3 Eb4]
9-16 cc11: 70 85 90 120
17-36 cc11: 110 110 80 120 120
37-40 cc11: 100 60
"""
GUITAR = """
5-12: v62 C4/8 G4 D5 G4 Eb5 G4 D5 G4 | C4 Ab4 C5 G4 Eb5 Ab4 C5 G4 | Bb3 G4 Bb4 G4 D5 G4 Bb4 G4 | Bb3 F4 Bb4 F4 D5 F4 C5 F4
17: v66 45% r/8 [C5 Eb5]/16x2 r/8 [C5 Eb5]! r [C5 Eb5]/16x2 r [C5 G5] r/8 | r [D5 F5]/16x2 r/8 [D5 F5]! r [D5 F5]/16x2 r [Bb4 F5] r/8
19 = 18
20-21 = 17
22 = 18
23: v66 45% r/8 [Bb4 G5]/16x2 r/8 [Bb4 G5]! r [Bb4 G5]/16x2 r [Bb4 Eb5] r/8 | r [D5 G5]/16x2 r/8 [D5 G5]! r [B4 G5]/16x2
29-36 = 17-24
37-38 = 5-6
37-38 vel: 95 70
"""
MELODY = """
5: v80 r/4 G4/8 Bb4 C5/4. D5/8 | Eb5/4. C5/8+2 | r/4 Bb4/8 C5 D5/4 Bb4/8 G4 | F4/2.
9: v84 r/4 G4/8 Bb4 C5/4. D5/8 | Eb5/4. G5/8+4 F5/8 Eb5 | D5/4. Eb5/8 D5 Bb4 G4 Bb4 | C5/4 D5/2
13: v86 r/8 Ab4 C5 Eb5 G5/2 | r/8 Bb4 D5 F5 G5/4 F5 | v92 r/8 C5 Eb5 G5 Ab5/4 G5 | G5/2 r/8 D5 Eb5 F5
17: v98 G5/4. Eb5/8+4 C5/8 Eb5 | F5/4. D5/8+4 Bb4/8 D5 | F5/4 G5/8 Bb5/4 G5/8 F5/4 | Eb5/2 r/8 C5 Eb5 F5
21: v98 G5/4. Ab5/8+4 G5/8 F5 | F5/4. D5/8+4 Eb5/8 F5 | G5/4 Bb5/8 G5/4 F5/8 Eb5/4 | D5/2.
29-34 = 17-22
35: v104 G5/4 Bb5/8 D6/4 C6/8 Bb5/4 | G5/2 r/8 F5 Eb5 D5 | v90 C5*6
39: v70 r/4 G4/8 Ab4 C5/4 Eb5 | D5/1
"""
# name, sound, gain, pan, reverb, effects, score
PARTS: list[tuple[str, str, float, float, float, dict[str, dict[str, float]], str]] = [
    ("Bass", "Finger Bass", 0.5, 0, -96, {"compressor": {"threshold": -22, "attack": 15, "makeup": 2}}, BASS),
    (
        "Drums",
        "Standard Drums",
        3,
        0,
        -17,
        {"eq": {"low_freq": 80, "low_gain": 2, "band1_freq": 380, "band1_gain": -2.5}},
        DRUMS,
    ),
    (
        "Keys",
        "Electric Piano",
        -0.5,
        -0.2,
        -11,
        {"eq": {"low_cut": 110, "band1_gain": -2, "band3_gain": 2}, "chorus": {"mix": 30}},
        KEYS,
    ),
    ("Strings", "Strings", -1, 0, -5, {"eq": {"low_cut": 140}}, STRINGS),
    ("Guitar", "Clean Guitar", 1, 0.45, -10, {"eq": {"low_cut": 180}, "delay": {"spread": 1, "mix": 22}}, GUITAR),
    ("Melody", "Flute", 1, 0, -7, {"delay": {"time": 7, "feedback": 25, "mix": 14}}, MELODY),
]


def demo_song() -> Song:
    song = Song.new("Last Tram Home")
    SetTempo(bpm=102).apply(song)
    SetMarker(lane="keys", tick=0, text="C minor").apply(song)
    for bar, text in SECTIONS.items():
        SetMarker(lane="sections", tick=song.meter.bar(bar).start, text=text).apply(song)
    for bar, text in enumerate(CHORDS, 1):
        SetMarker(lane="chords", tick=song.meter.bar(bar).start, text=text).apply(song)
    for name, sound, gain, pan, reverb, effects, score in PARTS:
        id = AddTrack(name=name, instrument=SOUNDS[sound]).add(song).id
        UpdateTrack(track_id=id, gain=gain, pan=pan).apply(song)
        SetSend(track_id=id, bus_id=REVERB, send=Send(gain=reverb) if reverb > -96 else None).apply(song)
        for effect, params in effects.items():
            AddDevice(track_id=id, effect=effect, params=params).apply(song)
        WriteScore(track_id=id, score=score).apply(song)
    UpdateDevice(device_id=song.all(Device, MASTER)[0].id, params={"gain": 5}).apply(song)
    return song
