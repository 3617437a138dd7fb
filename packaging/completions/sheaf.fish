function __sheaf_candidates
    set -l word (commandline -ct)
    sheaf --complete (commandline -opc)[2..] "$word"
end
complete -c sheaf -a '(__sheaf_candidates)'
complete -c sheaf -f -n '__sheaf_candidates | string length -q'
