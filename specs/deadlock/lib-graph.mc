// Wait-for graphs over N jobs, numbered from 1 as the textbooks do.
type Job = 1..N
type Graph = [Job]set[Job] // the jobs that each one waits for

const Empty: Graph = [{} for p in Job]

def path(g: Graph, p: Job, q: Job) = reaches(p, q, (x, y in Job) => y in g[x])
def cyclic(g: Graph) = exists p in Job: path(g, p, p)
