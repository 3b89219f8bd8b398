package parts

import "context"

// condaPart is an environment of packages from conda-forge, whatever channels the user has set.
func condaPart(packages ...string) *part {
	return &part{
		name:   "tools",
		doing:  "installing moto, Kubernetes and the Terraform provider from conda-forge",
		recipe: packages,
		tool:   condaTool,
		install: func(ctx context.Context, j *job) error {
			conda, err := condaTool.find()
			if err != nil {
				return err
			}
			args := []string{"create", "--yes", "--prefix", j.dir, "--override-channels", "--channel", "conda-forge"}
			_, err = j.run(ctx, j.cache.dir, nil, conda, append(args, packages...)...)
			return err
		},
	}
}
