# Praat's pitch, jitter, shimmer, harmonicity and smoothed cepstral peak prominence of one sound.
form Report
    sentence Path
endform
sound = Read from file: path$
To Pitch: 0.01, 60, 600
f0 = Get quantile: 0, 0, 0.5, "Hertz"
selectObject: sound
pulses = To PointProcess (periodic, cc): 60, 600
jitter = Get jitter (local): 0, 0, 0.0001, 0.02, 1.3
plusObject: sound
shimmer = Get shimmer (local): 0, 0, 0.0001, 0.02, 1.3, 1.6
selectObject: sound
To Harmonicity (cc): 0.01, 60, 0.1, 1
hnr = Get mean: 0, 0
selectObject: sound
To PowerCepstrogram: 60, 0.002, 5000, 50
cpps = Get CPPS: "no", 0.01, 0.001, 60, 330, 0.05, "parabolic", 0.001, 0, "Straight", "Least squares"
writeInfoLine: f0, " ", 100 * jitter, " ", 100 * shimmer, " ", hnr, " ", cpps
