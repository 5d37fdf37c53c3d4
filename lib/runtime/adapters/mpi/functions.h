/* SPDX-License-Identifier: MIT */
/* The functions of MPI that are wrapped, and what each of them means for a rank's regions. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_FUNCTIONS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_FUNCTIONS_H

enum mpi_role {
	ROLE_INIT,
	ROLE_FINALIZE,
	/* The call ends one stretch of computing, and starts the next. */
	ROLE_COLLECTIVE,
	/*
	 * The call may block, and is taken out of the computing around it. It does not end that
	 * computing, since other ranks may make other such calls, and the stretches would not match.
	 */
	ROLE_WAIT,
	/* The call returns at once, and says whether something has finished or arrived. */
	ROLE_POLL,
};

struct mpi_function {
	const char *name;
	enum mpi_role role;
	/*
	 * The places of two arguments of a poll: one that tells what is polled, and the pointer to
	 * the result, which is zero after a failure. They are the same in C and in Fortran.
	 */
	unsigned char subject, result;
};

/*
 * Each entry has the name in C and in Fortran, and then the other members of struct mpi_function.
 * BUFFERED marks a function that takes a buffer, and so has further forms for large counts.
 */
/* clang-format off */
#define MPI_FUNCTIONS(PLAIN, BUFFERED)							\
	PLAIN(Init, init, ROLE_INIT)							\
	PLAIN(Init_thread, init_thread, ROLE_INIT)					\
	PLAIN(Finalize, finalize, ROLE_FINALIZE)					\
											\
	PLAIN(Barrier, barrier, ROLE_COLLECTIVE)					\
	BUFFERED(Bcast, bcast, ROLE_COLLECTIVE)						\
	BUFFERED(Reduce, reduce, ROLE_COLLECTIVE)					\
	BUFFERED(Allreduce, allreduce, ROLE_COLLECTIVE)					\
	BUFFERED(Reduce_scatter, reduce_scatter, ROLE_COLLECTIVE)			\
	BUFFERED(Reduce_scatter_block, reduce_scatter_block, ROLE_COLLECTIVE)		\
	BUFFERED(Scan, scan, ROLE_COLLECTIVE)						\
	BUFFERED(Exscan, exscan, ROLE_COLLECTIVE)					\
	BUFFERED(Gather, gather, ROLE_COLLECTIVE)					\
	BUFFERED(Gatherv, gatherv, ROLE_COLLECTIVE)					\
	BUFFERED(Scatter, scatter, ROLE_COLLECTIVE)					\
	BUFFERED(Scatterv, scatterv, ROLE_COLLECTIVE)					\
	BUFFERED(Allgather, allgather, ROLE_COLLECTIVE)					\
	BUFFERED(Allgatherv, allgatherv, ROLE_COLLECTIVE)				\
	BUFFERED(Alltoall, alltoall, ROLE_COLLECTIVE)					\
	BUFFERED(Alltoallv, alltoallv, ROLE_COLLECTIVE)					\
	BUFFERED(Alltoallw, alltoallw, ROLE_COLLECTIVE)					\
	PLAIN(Ibarrier, ibarrier, ROLE_COLLECTIVE)					\
	BUFFERED(Ibcast, ibcast, ROLE_COLLECTIVE)					\
	BUFFERED(Ireduce, ireduce, ROLE_COLLECTIVE)					\
	BUFFERED(Iallreduce, iallreduce, ROLE_COLLECTIVE)				\
	BUFFERED(Ireduce_scatter, ireduce_scatter, ROLE_COLLECTIVE)			\
	BUFFERED(Ireduce_scatter_block, ireduce_scatter_block, ROLE_COLLECTIVE)		\
	BUFFERED(Iscan, iscan, ROLE_COLLECTIVE)						\
	BUFFERED(Iexscan, iexscan, ROLE_COLLECTIVE)					\
	BUFFERED(Igather, igather, ROLE_COLLECTIVE)					\
	BUFFERED(Igatherv, igatherv, ROLE_COLLECTIVE)					\
	BUFFERED(Iscatter, iscatter, ROLE_COLLECTIVE)					\
	BUFFERED(Iscatterv, iscatterv, ROLE_COLLECTIVE)					\
	BUFFERED(Iallgather, iallgather, ROLE_COLLECTIVE)				\
	BUFFERED(Iallgatherv, iallgatherv, ROLE_COLLECTIVE)				\
	BUFFERED(Ialltoall, ialltoall, ROLE_COLLECTIVE)					\
	BUFFERED(Ialltoallv, ialltoallv, ROLE_COLLECTIVE)				\
	BUFFERED(Ialltoallw, ialltoallw, ROLE_COLLECTIVE)				\
											\
	BUFFERED(Send, send, ROLE_WAIT)							\
	BUFFERED(Ssend, ssend, ROLE_WAIT)						\
	BUFFERED(Rsend, rsend, ROLE_WAIT)						\
	BUFFERED(Recv, recv, ROLE_WAIT)							\
	BUFFERED(Mrecv, mrecv, ROLE_WAIT)						\
	BUFFERED(Sendrecv, sendrecv, ROLE_WAIT)						\
	BUFFERED(Sendrecv_replace, sendrecv_replace, ROLE_WAIT)				\
	PLAIN(Probe, probe, ROLE_WAIT)							\
	PLAIN(Mprobe, mprobe, ROLE_WAIT)						\
	PLAIN(Wait, wait, ROLE_WAIT)							\
	PLAIN(Waitall, waitall, ROLE_WAIT)						\
	PLAIN(Waitany, waitany, ROLE_WAIT)						\
	PLAIN(Waitsome, waitsome, ROLE_WAIT)						\
	BUFFERED(Neighbor_allgather, neighbor_allgather, ROLE_WAIT)			\
	BUFFERED(Neighbor_allgatherv, neighbor_allgatherv, ROLE_WAIT)			\
	BUFFERED(Neighbor_alltoall, neighbor_alltoall, ROLE_WAIT)			\
	BUFFERED(Neighbor_alltoallv, neighbor_alltoallv, ROLE_WAIT)			\
	BUFFERED(Neighbor_alltoallw, neighbor_alltoallw, ROLE_WAIT)			\
	PLAIN(Win_fence, win_fence, ROLE_WAIT)						\
	PLAIN(Win_start, win_start, ROLE_WAIT)						\
	PLAIN(Win_complete, win_complete, ROLE_WAIT)					\
	PLAIN(Win_wait, win_wait, ROLE_WAIT)						\
	PLAIN(Win_lock, win_lock, ROLE_WAIT)						\
	PLAIN(Win_lock_all, win_lock_all, ROLE_WAIT)					\
	PLAIN(Win_unlock, win_unlock, ROLE_WAIT)					\
	PLAIN(Win_unlock_all, win_unlock_all, ROLE_WAIT)				\
	PLAIN(Win_flush, win_flush, ROLE_WAIT)						\
	PLAIN(Win_flush_all, win_flush_all, ROLE_WAIT)					\
	PLAIN(Win_flush_local, win_flush_local, ROLE_WAIT)				\
	PLAIN(Win_flush_local_all, win_flush_local_all, ROLE_WAIT)			\
	PLAIN(Win_free, win_free, ROLE_WAIT)						\
	PLAIN(Comm_dup, comm_dup, ROLE_WAIT)						\
	PLAIN(Comm_create, comm_create, ROLE_WAIT)					\
	PLAIN(Comm_split, comm_split, ROLE_WAIT)					\
	PLAIN(Comm_split_type, comm_split_type, ROLE_WAIT)				\
	PLAIN(Cart_create, cart_create, ROLE_WAIT)					\
	PLAIN(Cart_sub, cart_sub, ROLE_WAIT)						\
											\
	PLAIN(Test, test, ROLE_POLL, 0, 1)						\
	PLAIN(Testall, testall, ROLE_POLL, 1, 2)					\
	PLAIN(Testany, testany, ROLE_POLL, 1, 3)					\
	PLAIN(Testsome, testsome, ROLE_POLL, 1, 2)					\
	PLAIN(Request_get_status, request_get_status, ROLE_POLL, 0, 1)			\
	PLAIN(Iprobe, iprobe, ROLE_POLL, 0, 3)						\
	PLAIN(Improbe, improbe, ROLE_POLL, 0, 3)					\
	PLAIN(Parrived, parrived, ROLE_POLL, 0, 2)					\
	PLAIN(Win_test, win_test, ROLE_POLL, 0, 1)
/* clang-format on */

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_FUNCTIONS_H */
