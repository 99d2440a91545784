// What completion offers after a dot: names that a program may use, with their usual arguments, the commonest first.

const COMM = `Get_rank() Get_size() rank size
  Send(buf,dest,tag=0) Recv(buf,source,tag) Isend(buf,dest,tag=0) Irecv(buf,source,tag) Ssend(buf,dest,tag=0)
  Sendrecv(sendbuf,dest,sendtag,recvbuf,source) Sendrecv_replace(buf,dest,sendtag,source)
  send(obj,dest,tag=0) recv(buf,source,tag) isend(obj,dest,tag=0) irecv(buf,source,tag)
  sendrecv(sendobj,dest,sendtag,recvbuf,source)
  Barrier() Bcast(buf,root=0) Reduce(sendbuf,recvbuf,op,root=0) Gather(sendbuf,recvbuf,root=0)
  Scatter(sendbuf,recvbuf,root=0) Allgather(sendbuf,recvbuf) Alltoall(sendbuf,recvbuf)
  barrier() bcast(obj,root=0) reduce(sendobj,op,root=0) gather(sendobj,root=0) scatter(sendobj,root=0) allgather(sendobj)
  Split(color,key) Dup() Free() Create_cart(dims,periods) Get_remote_size()`;

const MEMBERS: Record<string, string> = {
  comm: COMM,
  "mpi4py.MPI.COMM_WORLD": COMM,
  "mpi4py.MPI": `COMM_WORLD COMM_NULL SUM PROD MIN MAX ANY_SOURCE ANY_TAG PROC_NULL ROOT UNDEFINED IN_PLACE
    FLOAT DOUBLE INT Request Status() Wtime()`,
  "mpi4py.MPI.Request": "Waitall(requests) waitall(requests)",
  "torch.distributed": `get_rank() get_world_size() send(tensor,dst) recv(tensor,src) isend(tensor,dst) irecv(tensor,src)
    barrier() broadcast(tensor,src) reduce(tensor,dst,op) gather(tensor,gather_list,dst) scatter(tensor,scatter_list,src)
    all_gather(tensor_list,tensor) new_group(ranks) batch_isend_irecv(p2p_op_list) P2POp(op,tensor,peer) ReduceOp`,
  "torch.distributed.ReduceOp": "SUM PRODUCT MIN MAX AVG",
  numpy: `empty_like(a) zeros_like(a) empty(shape,dtype) zeros(shape,dtype) array(object) copy(a) copyto(dst,src)
    array_split(a,sections) concatenate(arrays) stack(arrays) add(a,b,out) multiply(a,b,out) minimum(a,b,out)
    maximum(a,b,out) sum(a,axis) cumsum(a) arange(stop) ascontiguousarray(a)`,
  torch: `empty_like(input) zeros_like(input) empty(size) zeros(size) tensor(data) chunk(input,chunks)
    split(tensor,size) tensor_split(input,sections) cat(tensors) stack(tensors) add(input,other) sum(input,dim)
    mean(input,dim) minimum(input,other) maximum(input,other) no_grad() distributed`,
};

/** What a name stands for by custom, before its import has been typed. */
const CUSTOMARY = new Map([
  ["np", "numpy"],
  ["MPI", "mpi4py.MPI"],
  ["dist", "torch.distributed"],
]);

/** The members of a dotted name, each with its arguments if it is called. */
export function membersOf(path: string, imports: Map<string, string>): [name: string, signature: string][] {
  const [first = "", ...rest] = path.split(".");
  const full = [imports.get(first) ?? CUSTOMARY.get(first) ?? first, ...rest].join(".");
  const key = /comm$/i.test(path) ? "comm" : full;
  const listed = Object.hasOwn(MEMBERS, key) ? MEMBERS[key]?.split(/\s+/) : [];
  return (listed ?? []).map((each) => {
    const [name = "", signature = ""] = each.split(/(?=\()/);
    return [name, signature.replaceAll(",", ", ")];
  });
}
