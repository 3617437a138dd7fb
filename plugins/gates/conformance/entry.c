/* The shipped gates. docs/validation.md says what each proves. */
#include <sheaf/plugin.h>

extern const sheaf_plugin declaration_gate, energy_gate, finite_gate, flight_gate, histogram_gate,
    ladder_gate, lanes_gate, limits_gate, mixture_gate, oracle_gate, parameters_gate, pixels_gate, power_gate,
    reciprocity_gate, regression_gate, repeat_gate, tail_gate;

SHEAF_PLUGINS(&declaration_gate, &energy_gate, &finite_gate, &flight_gate, &histogram_gate, &ladder_gate,
              &lanes_gate, &limits_gate, &mixture_gate, &oracle_gate, &parameters_gate, &pixels_gate,
              &power_gate, &reciprocity_gate, &regression_gate, &repeat_gate, &tail_gate);
