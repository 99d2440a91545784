"""Names that mpi4py has and the tracer has not. Any other missing name is the program's own mistake."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMM = _names("""
    Accept Allgather_init Allreduce_init Alltoall_init Alltoallw Attach_buffer Barrier_init Bcast_init
    Call_errhandler Cart_map Connect Create_dist_graph Create_dist_graph_adjacent Create_errhandler
    Create_from_group Create_graph Create_keyval Delete_attr Detach_buffer Dup_with_info Flush_buffer
    Free_keyval Gather_init Get_errhandler Get_info Get_parent Graph_map Ialltoallw Idup Improbe
    Ineighbor_allgather Ineighbor_allgatherv Ineighbor_alltoall Ineighbor_alltoallv Ineighbor_alltoallw
    Isendrecv Isendrecv_replace Join Mprobe Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall
    Neighbor_alltoallv Neighbor_alltoallw Precv_init Psend_init Reduce_init Scatter_init Set_attr Set_info
    Spawn Spawn_multiple degrees f2py handle improbe indegree inedges info inoutedges mprobe
    neighbor_allgather neighbor_alltoall outdegree outedges py2f
""")

DATATYPE = _names("""
    Commit Create_contiguous Create_darray Create_dup Create_hindexed Create_hindexed_block Create_hvector
    Create_indexed Create_indexed_block Create_resized Create_struct Create_subarray Create_vector Dup Free
    Get_contents Get_envelope Get_true_extent Match_size Pack Pack_size Resized Set_name Unpack combiner
    contents decode envelope f2py fromcode handle is_named is_predefined lb py2f tocode true_extent true_lb
    true_ub typestr ub
""")

MODULE = _names("""
    APPNUM Add_error_class Add_error_code Add_error_string Aint_add Aint_diff BOTTOM CHARACTER
    COMPLEX16 COMPLEX8 C_COMPLEX DATATYPE_NULL DIST_GRAPH DOUBLE_INT Distgraphcomm Errhandler FILE_NULL
    FLOAT_INT File GRAPH GROUP_NULL Get_address Get_error_class Get_error_string Graphcomm Grequest
    INFO_ENV INTEGER1 INTEGER2 INTEGER4 INTEGER8 INT_INT Info KEYVAL_INVALID LOCK_EXCLUSIVE LOCK_SHARED
    LOGICAL LONG_DOUBLE LONG_INT Lookup_name MAX_PROCESSOR_NAME MESSAGE_NO_PROC MESSAGE_NULL MODE_APPEND
    MODE_CREATE MODE_NOCHECK MODE_NOPRECEDE MODE_NOPUT MODE_NOSTORE MODE_NOSUCCEED MODE_RDONLY MODE_RDWR
    MODE_WRONLY Message OFFSET OP_NULL ORDER_C ORDER_F ORDER_FORTRAN Open_port PACKED Pcontrol Pickle
    Publish_name SHORT_INT SIGNED_INT SIGNED_LONG SIGNED_LONG_LONG SIGNED_SHORT Session TWOINT UNIVERSE_SIZE
    UNWEIGHTED WCHAR WIN_NULL Win _addressof _handleof _sizeof buffer get_vendor memory pickle
""")

PACKAGE = _names("bench futures get_config get_include profile run typing")
