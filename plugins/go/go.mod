module testkin

go 1.20
