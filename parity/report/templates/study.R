# The study in plain R. Keep {{ data_file }} beside this file, and run:  Rscript study.R
# It prints the leaderboard, and writes r_predictions.csv for comparison with predictions.csv.

{{ functions }}

# ---- This study ----

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
data <- read.csv(file.path(folder, "{{ data_file }}"))
{% for name, column in columns.items() %}
{% if column.dtype == "category" %}
data${{ name }} <- factor(data${{ name }}, labels = c({% for level in column.cat.categories %}{{ literal(level) }}{{ ", " if not loop.last }}{% endfor %}){{ ", ordered = TRUE" if column.cat.ordered }})  # {{ literal(column.name) }}
{% else %}
data${{ name }} <- as.numeric(data${{ name }})  # {{ literal(column.name) }}
{% endif %}
{% endfor %}

results <- run_study(
  x = data[-1], y = data$y,
  models = c({% for name in study.finished %}"{{ name }}"{{ ", " if not loop.last }}{% endfor %}),
  seeds = {{ study.splits[0].seed }} + 0:{{ study.splits | length - 1 }},
  train_fraction = {{ study.train_fraction }},
  positive = {{ "NULL" if study.data.positive is none else literal(study.data.positive) }}
)
print(results$leaderboard, digits = 6)
write.csv(results$predictions, file.path(folder, "r_predictions.csv"), row.names = FALSE)
