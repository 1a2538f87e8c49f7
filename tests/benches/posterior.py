"""The posterior of a clean CSV of date, text and likelihoods, under equal priors, in log space with NumPy."""

import json
import sys

import numpy as np

with open(sys.argv[1], encoding="utf-8") as file:
    columns = file.readline().count(",") + 1
likelihoods = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(2, columns))
logs = np.log(likelihoods).sum(axis=0)
posterior = np.exp(logs - logs.max())
print(json.dumps({"posterior": (posterior / posterior.sum()).tolist()}))
