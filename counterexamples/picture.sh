# Draws the picture in docs/traces.md. The check fails, as it must, so grep gives the status.
go run ../cmd/mc check chang-roberts -p N=3 -p starters=Any -p bug=ForwardLarger --only one_leader \
	--trace ../docs/trace.svg 2>&1 | grep ^wrote
