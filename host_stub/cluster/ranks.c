/* MPI has one API and two ABIs, MPICH's and Open MPI's. Each is stable, and for these calls they differ only
 * in their handles. So any build of sheaf runs with whichever library the launcher belongs to. */
#include "cluster/ranks.h"

#include <dlfcn.h>
#include <string.h>

#include "base/cores.h"

enum { THREAD_FUNNELED = 1, BROADCAST_BYTES = 1 << 30 };
enum { PATIENCE = 5000, LONGEST_NAP = 2000 }; /* microseconds */

typedef uintptr_t Handle; /* an int in MPICH and a pointer in Open MPI: either travels as one word */
typedef int Mover(const void *sent, int count, Handle type, void *received, int same_count, Handle same_type,
                  Handle world);
typedef int RootedMover(const void *sent, int count, Handle type, void *received, int same_count,
                        Handle same_type, int root, Handle world);

static struct {
    Handle world, byte, word;
    int (*Init_thread)(int *argc, char ***argv, int wanted, int *provided);
    int (*Finalize)(void);
    int (*Comm_rank)(Handle world, int *rank);
    int (*Comm_size)(Handle world, int *size);
    int (*Bcast)(void *values, int count, Handle type, int root, Handle world);
    int (*Ibcast)(void *values, int count, Handle type, int root, Handle world, Handle *request);
    int (*Ibarrier)(Handle world, Handle *request);
    int (*Test)(Handle *request, int *done, void *status);
    RootedMover *Scatter, *Gather;
    Mover *Allgather, *Alltoall;
} mpi;

static Handle request;
static uint64_t word_in_flight;

static const char *const MPICH[] = {"libmpich.so.12", "libmpi.so.12", NULL}, *const OPEN_MPI[] = {
                                                                                 "libmpi.so.40", NULL};

static bool has_many(const char *variable) {
    return g_getenv(variable) && !g_str_equal(g_getenv(variable), "1");
}

/* "mpich", "openmpi" or "off". */
static const char *launcher(void) {
    const char *wish = g_getenv("SHEAF_MPI");
    if (wish && *wish)
        return wish;
    if (g_getenv("OMPI_COMM_WORLD_SIZE"))
        return has_many("OMPI_COMM_WORLD_SIZE") ? "openmpi" : "off";
    if (has_many("PMI_SIZE"))
        return "mpich";
    return g_getenv("PMIX_RANK") && has_many("SLURM_STEP_NUM_TASKS") ? "openmpi" : "off";
}

#define FIND(name) ((*(void **)&mpi.name = dlsym(library, "MPI_" #name)))

static bool bind_library(bool is_mpich, GError **error) {
    void *library = NULL;
    for (const char *const *file = is_mpich ? MPICH : OPEN_MPI; *file && !library; file++)
        library = dlopen(*file, RTLD_NOW | RTLD_GLOBAL); /* Open MPI's own plugins need its symbols */
    if (library) {
        mpi.world = is_mpich ? 0x44000000 : (Handle)dlsym(library, "ompi_mpi_comm_world");
        mpi.byte = is_mpich ? 0x4c00010d : (Handle)dlsym(library, "ompi_mpi_byte");
        mpi.word = is_mpich ? 0x4c00083e : (Handle)dlsym(library, "ompi_mpi_uint64_t");
    }
    return (mpi.world && mpi.byte && mpi.word && FIND(Init_thread) && FIND(Finalize) && FIND(Comm_rank) &&
            FIND(Comm_size) && FIND(Bcast) && FIND(Ibcast) && FIND(Ibarrier) && FIND(Test) && FIND(Scatter) &&
            FIND(Gather) && FIND(Allgather) && FIND(Alltoall)) ||
           refuse(error,
                  "started by %s, whose library cannot be loaded: %s; set LD_LIBRARY_PATH, or SHEAF_MPI to "
                  "mpich, openmpi or off",
                  is_mpich ? "MPICH" : "Open MPI", dlerror());
}

/* Ranks that are not bound to cores of their own would each take them all. */
static unsigned share_cores(unsigned count) {
    struct {
        char host[64];
        cpu_set_t cores;
    } own = {"", usable_core_set()};
    g_strlcpy(own.host, g_get_host_name(), sizeof own.host);
    g_autofree char *all = g_malloc_n(count, sizeof own);
    mpi.Allgather(&own, sizeof own, mpi.byte, all, sizeof own, mpi.byte, mpi.world);
    unsigned rivals = 0;
    for (size_t k = 0; k < count; k++)
        rivals += memcmp(all + k * sizeof own, (const char *)&own, sizeof own) == 0;
    return MAX(usable_cores() / MAX(rivals, 1), 1);
}

bool ranks_join(Ranks *ranks, GError **error) {
    *ranks = (Ranks){0, 1, usable_cores()};
    const char *name = launcher();
    if (g_str_equal(name, "off"))
        return true;
    if (!g_str_equal(name, "mpich") && !g_str_equal(name, "openmpi"))
        return refuse(error, "SHEAF_MPI: \"%s\" is not mpich, openmpi or off", name);
    if (!bind_library(g_str_equal(name, "mpich"), error))
        return false;
    int provided = 0, rank = 0, count = 1;
    mpi.Init_thread(NULL, NULL, THREAD_FUNNELED, &provided);
    mpi.Comm_rank(mpi.world, &rank);
    mpi.Comm_size(mpi.world, &count);
    if (count > 1 && provided >= THREAD_FUNNELED) {
        *ranks = (Ranks){(unsigned)rank, (unsigned)count, share_cores((unsigned)count)};
        return true;
    }
    mpi.Finalize();
    if (count > 1)
        return refuse(error, "this MPI does not allow threads");
    return g_strcmp0(name, g_getenv("SHEAF_MPI")) == 0 ||
           refuse(error,
                  "%s finds no other rank, so the launcher is not its own; set SHEAF_MPI to mpich, openmpi "
                  "or off",
                  name);
}

void ranks_leave(const Ranks *ranks) {
    if (ranks->count > 1)
        mpi.Finalize();
}

static bool is_done(void) {
    uint64_t status[8]; /* more than either needs */
    int done = 0;
    mpi.Test(&request, &done, status);
    return done;
}

/* MPI's own waiting would keep a core busy. But a core that has slept is slow to wake, so short waits poll.
 */
static void sleep_until_done(void) {
    const gint64 began = g_get_monotonic_time();
    while (!is_done()) {
        const gint64 waited = g_get_monotonic_time() - began;
        if (waited < PATIENCE)
            sched_yield();
        else
            g_usleep((gulong)MIN(waited / 64, LONGEST_NAP));
    }
}

void ranks_expect_word(void) {
    mpi.Ibcast(&word_in_flight, 1, mpi.word, 0, mpi.world, &request);
}

bool ranks_have_word(uint64_t *word) {
    const bool arrived = is_done();
    if (arrived)
        *word = word_in_flight;
    return arrived;
}

uint64_t ranks_await_word(void) {
    sleep_until_done();
    return word_in_flight;
}

uint64_t ranks_pass_word(uint64_t word) {
    word_in_flight = word;
    ranks_expect_word();
    return ranks_await_word();
}

void ranks_broadcast(void *bytes, size_t length) {
    for (size_t done = 0; done < length; done += BROADCAST_BYTES)
        mpi.Bcast((char *)bytes + done, (int)MIN(length - done, BROADCAST_BYTES), mpi.byte, 0, mpi.world);
}

void ranks_scatter(const uint64_t *all, uint64_t *own, int words) {
    mpi.Scatter(all, words, mpi.word, own, words, mpi.word, 0, mpi.world);
}

void ranks_gather(const uint64_t *own, uint64_t *all, int words) {
    mpi.Gather(own, words, mpi.word, all, words, mpi.word, 0, mpi.world);
}

void ranks_meet(void) {
    mpi.Ibarrier(mpi.world, &request);
    sleep_until_done();
}

void ranks_exchange(const uint64_t *sent, uint64_t *received, int words) {
    mpi.Alltoall(sent, words, mpi.word, received, words, mpi.word, mpi.world);
}
