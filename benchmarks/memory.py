"""Search time and recall, with 30 facts hidden among generated chat messages of one user.

The facts and their questions are model-labelled. With --keywords, it leaves out the local embedding model.
"""

import random
import sys
import time
from datetime import timedelta

import numpy as np

from benchmarks.common import heading, scratch_database

QUESTIONS = {
    "sharing a word": [
        ("My Telecaster is tuned to DADGAD", "What tuning is the Telecaster in?"),
        ("The album is due at the label on the ninth of May", "When is the album due?"),
        ("Our singer's top note is the E above middle C", "How high can the singer go?"),
        ("I never want reverb on the kick drum", "Should the kick get reverb?"),
        ("Podcast jingles must be under twelve seconds", "Write a jingle for my podcast"),
        ("The wedding song is for my sister Ines", "Who is the wedding song for?"),
        ("I master to minus fourteen LUFS for streaming", "Get it ready for streaming"),
        ("Our drummer cannot play double pedal", "Can the drummer play this?"),
        ("The game's boss theme is in seven eight", "What meter does the boss theme have?"),
        ("I write lyrics before any chords", "Do I begin with lyrics or with chords?"),
        ("The church choir has no tenors", "Arrange this for the choir"),
        ("My laptop crackles with more than forty tracks", "Why does it crackle?"),
    ],
    "sharing none": [
        ("My daughter is learning the violin", "Which instrument does our child study?"),
        ("I am deaf in my left ear", "Do I have any hearing problems?"),
        ("The neighbours complain after ten at night", "How late may I be noisy in the flat?"),
        ("I cannot read sheet music", "Am I able to follow notation?"),
        ("Miles Davis is my hero", "Which jazz trumpeter do I admire?"),
        ("I broke my wrist in the autumn", "Have I had a hand injury?"),
        ("We rehearse on Thursdays in a garage", "Where does the band practise?"),
        ("I can spend three hundred euros on a microphone", "What is the budget for recording gear?"),
        ("I grew up in Lisbon hearing fado", "Am I from Portugal?"),
        ("Playing on stage terrifies me", "Do I get nervous at live concerts?"),
        ("I teach at a primary school", "What is my day job?"),
        ("The film is about a lonely astronaut", "Remind me of the space movie's plot"),
    ],
    "Chinese": [
        ("我的古筝是二十一弦的", "我的古筝有多少根弦？"),
        ("毕业晚会的歌要在六月前写完", "毕业晚会那首什么时候交？"),
        ("主唱不喜欢用假声", "这里能让主唱唱假声吗？"),
        ("我最喜欢五声音阶的旋律", "用我喜欢的音阶写一段"),
        ("给奶奶的生日歌要慢一点", "奶奶那首歌的速度"),
        ("录音都在卧室里用动圈话筒", "我用什么话筒？"),
    ],
}
ACTS = "make|keep|try making|can you make|please get|I would like|let us have|do not make"
PARTS = "kick drum|snare|bass|piano|violin|guitar|lead synth|pad|choir|trumpet|flute|vocal|organ|cello|chords|melody"
WAYS = "louder|softer|brighter|darker|slower|busier|simpler|higher|lower|drier|wider|more like jazz|swing|drenched in reverb"
PLACES = "intro|verse|chorus|bridge|outro|solo|breakdown|theme|second song|last track"
CHINESE = (
    "把|请让|试着把",
    "前奏|主歌|副歌|桥段|结尾",
    "的钢琴|的贝斯|的旋律|的鼓|的主唱|的弦乐",
    "写得慢一点|调得更响|改简单些|加点混响",
)
COMMON = [
    "Make the piano louder in the chorus",
    "Keep the bass and the kick drum simpler in bar 12",
    "把副歌的旋律写得慢一点",
]


def chatter(dice: random.Random) -> str:
    def pick(choices: str) -> str:
        return dice.choice(choices.split("|"))

    if dice.random() < 0.15:
        return f"{''.join(map(pick, CHINESE))}，从第{dice.randint(1, 200)}小节开始"
    asks = (f"{pick(ACTS)} the {pick(PARTS)} {pick(WAYS)} in the {pick(PLACES)}" for _ in range(dice.randint(1, 2)))
    return f"{', and '.join(asks)}, from bar {dice.randint(1, 200)}"


def measure(size: int, with_meaning: bool) -> None:
    from django.db import connection, transaction
    from django.utils.timezone import now

    from apps.accounts.models import User
    from apps.agent.models import Service
    from apps.memory import chores, retrieval
    from apps.memory.models import Mind

    user, dice = User.objects.create_user(f"user {size} {time.time()}"), random.Random(size)
    texts = [fact for pairs in QUESTIONS.values() for fact, _ in pairs]
    texts += (chatter(dice) for _ in range(size - len(texts)))
    dice.shuffle(texts)
    days = sorted((dice.uniform(0, 365) for _ in texts), reverse=True)
    made = (retrieval.items_of(user, "said", t, created=now() - timedelta(d)) for t, d in zip(texts, days, strict=True))
    with transaction.atomic():
        retrieval.add(Mind.lock(user), [item for items in made for item in items])
    connection.cursor().execute("ANALYZE")

    def report(name: str) -> None:
        def searched(query: str) -> tuple[float, list[str]]:
            began, used = time.perf_counter(), time.process_time()
            found = [each.item.text for each in retrieval.search(user, query)]
            cpu.append(1000 * (time.process_time() - used))
            return 1000 * (time.perf_counter() - began), found

        cpu: list[float] = []
        first, _ = searched("first")
        results = {kind: [(fact, *searched(query)) for fact, query in pairs] for kind, pairs in QUESTIONS.items()}
        times = [took for rows in results.values() for _, took, _ in rows] + [searched(q)[0] for q in COMMON * 3]
        recall = (
            f"{kind} {sum(fact in found for fact, _, found in rows)}/{len(rows)}" for kind, rows in results.items()
        )
        median, p95, most = np.percentile(times, [50, 95, 100])
        print(f"{size:,} items, {name}: median {median:.1f} ms, p95 {p95:.1f}, most {most:.1f}, first {first:.0f}")
        print(f"  CPU of all threads: median {np.median(cpu[1:]):.1f} ms, most {max(cpu[1:]):.1f}")
        print(f"  recall in the results: {', '.join(recall)}", flush=True)

    report("keywords")
    if with_meaning:
        service, began = Service.objects.create(job="embedding"), time.perf_counter()
        while chores.work() or chores.counts(user)["waiting"]:
            pass
        print(f"  embedded {size / (time.perf_counter() - began):.0f} a second; queue {chores.counts(user)}")
        report(f"with {service.name}")
        service.delete()
    User.objects.filter(id=user.id).update(is_active=False)


def main() -> None:
    heading("Memory")
    with scratch_database():
        for size in (1000, 50_000):
            measure(size, "--keywords" not in sys.argv)


if __name__ == "__main__":
    main()
