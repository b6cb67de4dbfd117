// Whether the simulation's machine code can do anything that differs between machines or runs. It
// is read and not run, so a branch that is seldom taken is judged too.
#include "machine_code.h"
#include "symbols.h"

#include <os/wildcard.h>

/// Things of one kind that the simulation must not use.
typedef struct hazard {
    const char *patterns; ///< With a space between each two.
    const char *remedy;
} hazard;

#define LIBM(name) name " " name "[fl] __" name "*_finite _ZGV*_" name " _ZGV*_" name "f "

#define CLOCK_REMEDY "Count time in ticks, with tick->number and tick->dt."
#define DICE_REMEDY "Take random numbers from cadre_random_for."

// clang-format off
static const hazard imports[] = {
    {"time clock clock_gettime gettimeofday timespec_get times ftime getrusage _ZNSt*clock3now*",
     CLOCK_REMEDY},
    {"rand rand_r srand random random_r srandom [delnmjs]rand48* arc4random* getrandom getentropy "
     "_ZNSt*random_device*", DICE_REMEDY},
    {LIBM("sin") LIBM("cos") LIBM("tan") LIBM("sincos") LIBM("asin") LIBM("acos") LIBM("atan")
     LIBM("atan2") LIBM("exp") LIBM("exp2") LIBM("exp10") LIBM("expm1") LIBM("log") LIBM("log2")
     LIBM("log10") LIBM("log1p") LIBM("pow") LIBM("cbrt") LIBM("hypot") LIBM("sinh") LIBM("cosh")
     LIBM("tanh") LIBM("asinh") LIBM("acosh") LIBM("atanh") LIBM("erf") LIBM("erfc")
     LIBM("tgamma") LIBM("lgamma") LIBM("cexp") LIBM("cpow") LIBM("cabs") LIBM("carg"),
     "Use cadre_sin, cadre_atan2, cadre_pow and the rest of <cadre/math.h>, which give the same "
     "bits everywhere. sqrtf, floorf and fmodf are exact, and view code may use all of libm."},
    {0},
};

static const hazard instructions[] = {
    {"vfm[as]* vfnm* fmadd fmsub fnmadd fnmsub fmla fmls",
     "Compile with -ffp-contract=off, and without -ffast-math or a pragma that turns contraction "
     "on. A fused multiply-add rounds once where another build rounds twice."},
    {"rcp[ps]s rsqrt[ps]s vrcp* vrsqrt* frecpe frsqrte",
     "Divide, or call sqrtf, and compile without -ffast-math. Each make of processor has its own "
     "estimates."},
    {"fsin fcos fsincos fptan fpatan f2xm1 fyl2x fyl2xp1",
     "Use cadre_sin and the rest of <cadre/math.h>, and compile without -ffast-math."},
    {"rdtsc rdtscp rdpmc", CLOCK_REMEDY},
    {"rdrand rdseed rdpid", DICE_REMEDY},
    {0},
};
// clang-format on

static bool is_hazard(const hazard *kind, const char *name) {
    for (const char *next = kind->patterns; *name && *next; next += strspn(next, " ")) {
        char pattern[48];
        size_t length = strcspn(next, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, next);
        if ((strchr("[*", *pattern) || *pattern == *name) &&
            cadre_wildcard_matches(pattern, name)) {
            return true;
        }
        next += length;
    }
    return false;
}

/// In a plugin with nothing but entity types, even what `open` works out is for the simulation.
static bool is_all_simulation(const conform_subject *subject) {
    return subject->aspects & ASPECT_ENTITIES && !(subject->aspects & ASPECT_VIEW_CODE) &&
           !(subject->aspects & ASPECT_ANY_PROVIDER);
}

static bool is_reached(const code_instruction *instruction) {
    return instruction->function && instruction->function->reached_from;
}

static void add_name(cadre_error *names, const char *name) {
    cadre_error listed, wanted;
    cadre_fail(&listed, ", %s,", names->message);
    cadre_fail(&wanted, ", %s,", name);
    if (!strstr(listed.message, wanted.message)) {
        cadre_fail(names, "%s%s%s", names->message, *names->message ? ", " : "", name);
    }
}

/// Fails for the first kind that is found, naming all of that kind.
static void refuse_hazards(const conform_trial *trial, const hazard *kinds, const char *verb) {
    machine_code code;
    cadre_error error;
    if (!machine_code_read(trial, &code, &error)) {
        conform_skip("%s", error.message);
    }
    bool all = is_all_simulation(trial->subject);
    if (!all && !code.symbol_count) {
        conform_skip("the library is stripped, so its simulation cannot be told from the rest");
    }
    for (const hazard *kind = kinds; kind->patterns; kind++) {
        const code_instruction *first = NULL;
        cadre_error names = {""};
        for (size_t i = 0; i < code.instruction_count; i++) {
            const code_instruction *each = &code.instructions[i];
            const char *name = kinds == imports ? each->import : each->mnemonic;
            if ((all || is_reached(each)) && is_hazard(kind, name)) {
                add_name(&names, name);
                bool is_better = !first || (!is_reached(first) && each->function);
                first = is_better ? each : first;
            }
        }
        if (first) {
            machine_code_blame(first);
            conform_fail_with(kind->remedy, "the simulation %s %s", verb, names.message);
        }
    }
}

static const hazard *hazard_of_import(const char *name) {
    const hazard *kind = imports;
    while (kind->patterns && !is_hazard(kind, name)) {
        kind++;
    }
    return kind->patterns ? kind : NULL;
}

static bool is_hazardous_import(const char *name) {
    return hazard_of_import(name) != NULL;
}

static void check_imports(const conform_trial *trial) {
    cadre_error names;
    if (!symbols_find(trial, CADRE_SYMBOLS_IMPORTED, is_hazardous_import, &names)) {
        return;
    }
    refuse_hazards(trial, imports, "calls");
    // No instruction names an import that is only in a table of functions.
    if (is_all_simulation(trial->subject)) {
        names.message[strcspn(names.message, ",")] = '\0';
        conform_fail_with(hazard_of_import(names.message)->remedy, "it imports %s", names.message);
    }
}

static void check_instructions(const conform_trial *trial) {
    refuse_hazards(trial, instructions, "has the instruction");
}

const conform_check code_checks[] = {
    {"entity.imports",
     "The simulation calls no clock, no rand, and nothing of libm's that differs between machines.",
     "Use tick->number, cadre_random_for and <cadre/math.h>.", ASPECT_SIMULATION,
     CADRE_NAMES("plugin.slots"), .run = check_imports},
    {"entity.instructions",
     "The simulation has no instruction whose result differs between processors, builds or runs.",
     "Compile with the flags that `pkg-config --cflags cadre` gives, and without -ffast-math.",
     ASPECT_SIMULATION, CADRE_NAMES("plugin.slots"), .run = check_instructions},
    {0},
};
