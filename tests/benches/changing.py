"""A changing question with doubted sources, under equal priors, with NumPy.

It gives the posterior now, after each item, and without each source. Every item has a date, a
source and a likelihood for each hypothesis. docs/model.md has the mathematics, under "Time".
"""

import json
import sys

import numpy as np

with open(sys.argv[1], encoding="utf-8") as file:
    case = json.load(file)
names = [hypothesis["name"] for hypothesis in case["hypotheses"]]
sources = sorted(case["sources"], key=lambda source: source["name"].lower())
numbers = {source["name"]: number for number, source in enumerate(sources)}
trust = np.array([source["trust"] for source in sources])
items = sorted(enumerate(case["evidence"], 1), key=lambda pair: pair[1]["date"])
rows = np.array([[item["likelihoods"][name] for name in names] for _, item in items], dtype=float)
voice = np.array([numbers[item["source"]] for _, item in items])
day = np.array([item["date"] for _, item in items], dtype="datetime64[D]").astype(int)
as_of = np.datetime64(case["as_of"]).astype(int)
half_life = case["half_life_days"]
leaves, voices = len(names), len(sources)

# Each report is weighed against its voice's fading story. All the voices take a turn at once.
turn = (voice[:, None] == np.arange(voices)).cumsum(axis=0)[np.arange(len(items)), voice]
story = np.ones((voices, leaves))
last_spoke = np.full(voices, day[0])
for number in range(1, turn.max() + 1):
    reports = np.flatnonzero(turn == number)
    speakers = voice[reports]
    kept = np.exp2((last_spoke[speakers] - day[reports]) / half_life)[:, None]
    told = (kept * story[speakers] + 1 - kept) * rows[reports]
    fit = told.max(axis=1, keepdims=True)
    rows[reports] /= fit
    story[speakers] = told / fit
    last_spoke[speakers] = day[reports]

# A spell begins on each date. The last axis of these is the spell.
dates, starts = np.unique(day, return_index=True)
ends = np.append(starts[1:], len(items))
keeps = np.exp2(-np.diff(dates, append=as_of) / half_life)
sound = np.tile(trust[:, None, None], (1, leaves, len(dates)))
claim = np.ones((leaves, len(dates)))
# One over each voice's contribution, which takes that voice out. The extra row takes none out.
undo = np.ones((voices + 1, leaves, len(dates)))
weight = np.zeros((voices + 1, len(dates) + 1))
weight[:, 0] = 1

steps = np.empty_like(rows)
columns, speakers, unsound = rows[:, :, None], voice.tolist(), (1 - trust).tolist()
for spells, (start, end, kept) in enumerate(zip(starts.tolist(), ends.tolist(), keeps.tolist()), 1):
    claims, weights = claim[:, :spells], weight[:, :spells]
    for step in range(start, end):
        speaker = speakers[step]
        if_sound, inverse = sound[speaker, :, :spells], undo[speaker, :, :spells]
        if_sound *= columns[step]
        contribution = if_sound + unsound[speaker]
        claims *= inverse
        claims *= contribution
        np.reciprocal(contribution, out=inverse)
        steps[step] = claims @ weights[-1]
    evidence = np.vecdot(np.einsum("vks,ks->vs", undo[:, :, :spells], claims), weights) / leaves
    weights *= (kept / evidence)[:, None]
    weight[:, spells] = 1 - kept

now = np.einsum("vks,ks,vs->vk", undo, claim, weight[:, :-1]) + weight[:, -1:]
*without, posterior = (now / now.sum(axis=1, keepdims=True)).tolist()
steps = (steps / steps.sum(axis=1, keepdims=True)).tolist()
answer = {
    "posterior": posterior,
    "sources": [{"name": source["name"], "without": row} for source, row in zip(sources, without)],
    "steps": [
        {"id": f"E{number}", "date": item["date"], "text": item["text"], "posterior": row}
        for (number, item), row in zip(items, steps)
    ],
}
print(json.dumps(answer))
